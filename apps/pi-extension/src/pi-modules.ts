import type * as agent from "@earendil-works/pi-coding-agent";
import type * as tui from "@earendil-works/pi-tui";

/** pi's own modules, handed over by `docket.ts`. */
export interface PiModules {
  agent: typeof agent;
  tui: typeof tui;
}
