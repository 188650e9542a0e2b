// pi maps these imports to its own copies only in a file that it compiles itself. The bundle gets them from here,
// so that pi loads it as it is, which is several times faster.
import * as agent from "@earendil-works/pi-coding-agent";
import * as tui from "@earendil-works/pi-tui";
import { activate } from "../../dist/pi/extension.js";

export default (pi: agent.ExtensionAPI) => activate(pi, { agent, tui });
