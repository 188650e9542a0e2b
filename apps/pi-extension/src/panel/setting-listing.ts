import { TODO_ACTIONS } from "@pi-docket/actions";
import { oneLine, type Setting, settingText } from "@pi-docket/domain";
import { type Listing, pageOfRows, type Row } from "./listing";
import { question } from "./popups";
import { act, onConfirm, type Shell } from "./shell";

function settingRow(shell: Shell, setting: Setting, nameWidth: number): Row {
  const { look } = shell;
  const { key, description, choices } = setting;
  const name = oneLine(key);
  const value = settingText(setting.value);
  const usual = settingText(setting.default ?? "off");
  const save = (text: string) => act(shell, TODO_ACTIONS.setSetting, { key, value: text.trim() });
  const edit = () =>
    shell.ask(question(shell, { title: name, value, help: `${description}. Default: ${usual}`, save }));
  const cycle = (all: readonly string[]) => () =>
    shell.change(() => save(all[(all.indexOf(value) + 1) % all.length] ?? value));
  const section = name.slice(0, name.indexOf(".") + 1);
  const shown = value === usual ? value : `${look.paint("accent", value)} ${look.paint("dim", `(default ${usual})`)}`;
  return {
    key,
    draw: (width) =>
      `${look.fit(look.paint("dim", section) + name.slice(section.length), Math.min(nameWidth, width - 10))}  ${shown}`,
    caption: () => look.paint("muted", description),
    offers: () => [choices ? onConfirm(shell, "Switch", cycle(choices)) : onConfirm(shell, "Edit", edit)],
  };
}

export const settingListing = (shell: Shell): Listing => ({
  empty: "",
  offers: [],
  load(request) {
    const settings = shell.backlog.settings();
    const nameWidth = shell.look.widest(settings.map(({ key }) => oneLine(key)));
    return pageOfRows(
      settings.map((setting) => settingRow(shell, setting, nameWidth)),
      request,
    );
  },
});
