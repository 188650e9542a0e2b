import { remember, type Todo } from "@pi-docket/domain";
import { openBlock, overBudgetBlock } from "@pi-docket/prompt";
import { annotate } from "./annotating";
import { type Context, read } from "./context";
import { capOf } from "./digest";
import { activeProjects, activeIn, asListed } from "./orderings";

const countOpen = remember((todos: readonly Todo[]) => todos.filter(({ status }) => status === "open").length);

/** The block as armory-todo has it: every active todo in the order of lists, or over the cap only counts. */
export const armoryBlock = (context: Context, cap = capOf(context)): string =>
  read(context, (view, now) => {
    const projects = activeProjects(view);
    const total = [...projects.values()].reduce((sum, { length }) => sum + length, 0);
    if (total <= cap) {
      const todos = [...asListed(activeIn(view), now)];
      return openBlock(
        { total, todos, more: 0, elsewhere: 0, ...annotate(view, todos) },
        { actor: context.actor, now },
      );
    }
    const overBudget = view.projects.all().flatMap(({ name, maxOpen }) => {
      const open = countOpen(projects.get(name) ?? []);
      return maxOpen !== null && open > maxOpen ? [{ name, open, maxOpen }] : [];
    });
    return overBudgetBlock({ total, cap, projectCount: projects.size - Number(projects.has("")), overBudget });
  });
