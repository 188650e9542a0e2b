import type { ExtensionAPI } from "@earendil-works/pi-coding-agent";
import { keepModelInformed } from "./briefing";
import { Extension } from "./extension";
import type { Host } from "./host";
import { installPlan } from "./plan";
import { installAgent } from "./session-agent";
import { installSync } from "./sync";
import { installBacklog } from "./todo";

export function activate(pi: ExtensionAPI, host: Host): void {
  const extension = new Extension(pi, host);
  installAgent(extension);
  keepModelInformed(extension, [installBacklog(extension), installPlan(extension)]);
  installSync(extension);
}
