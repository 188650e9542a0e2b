import type { ExtensionAPI } from "@earendil-works/pi-coding-agent";
import { keepModelInformed } from "./briefing";
import { Extension } from "./extension";
import type { Host } from "./host";
import { installPlan } from "./plan";
import { installBacklog } from "./todo";

export function activate(pi: ExtensionAPI, host: Host): void {
  const extension = new Extension(pi, host);
  keepModelInformed(extension, [installBacklog(extension), installPlan(extension)]);
}
