/** A set after `add` and then `remove`. */
export function editSet(members: readonly string[] = [], add: readonly string[] = [], remove: readonly string[] = []) {
  const edited = new Set([...members, ...add]);
  for (const member of remove) edited.delete(member);
  return [...edited];
}
