import type { ExtensionAPI } from "@earendil-works/pi-coding-agent";
import { keepModelInformed } from "./briefing";
import { Extension } from "./extension";
import type { PiModules } from "./pi-modules";
import { installPlan } from "./plan";
import { openPlan } from "./plan/open-plan";
import { installAgent } from "./session-agent";
import { installSync } from "./sync";
import { installBacklog } from "./todo";

export function activate(pi: ExtensionAPI, modules: PiModules): void {
  const extension = new Extension(pi, modules);
  // The plan comes first, so that it is let go before the claims are: whoever takes the todo must find it free.
  const plan = openPlan(extension, () => agent());
  const agent = installAgent(extension);
  keepModelInformed(extension, [installBacklog(extension, plan), installPlan(extension, plan)]);
  installSync(extension);
}
