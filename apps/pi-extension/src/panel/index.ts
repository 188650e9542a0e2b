import type { ExtensionContext } from "@earendil-works/pi-coding-agent";
import { callerAt, type Terminal } from "@pi-docket/commands";
import type { Todo } from "@pi-docket/domain";
import { idAndTitle } from "@pi-docket/prompt";
import type { PiModules } from "../pi-modules";
import { Look } from "./look";
import { Panel } from "./panel";

/** Shows the panel until the person leaves it. As an overlay, it keeps its height however tall the widgets are. */
export async function openPanel(
  modules: PiModules,
  { ui, sessionManager }: ExtensionContext,
  terminal: Terminal,
): Promise<void> {
  const chosen = await ui.custom<Todo | undefined>(
    (tui, theme, keybindings, close) =>
      new Panel({
        caller: callerAt(terminal),
        session: sessionManager.getSessionId(),
        look: new Look(modules, theme),
        tui,
        keybindings,
        close,
      }),
    { overlay: true, overlayOptions: { anchor: "bottom-left", width: "100%" } },
  );
  if (chosen)
    ui.setEditorText([ui.getEditorText(), `Work on the todo ${idAndTitle(chosen)}`].filter(Boolean).join("\n"));
}
