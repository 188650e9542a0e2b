import { localDay, localTime, parseDate, shortAge } from ".";

const saturday = new Date(2027, 0, 2, 15);

test.each([
  ["due", "today", "2027-01-02 23:59"],
  ["due", "Tomorrow", "2027-01-03 23:59"],
  ["due", "fri", "2027-01-08 23:59"],
  ["due", "saturday", "2027-01-09 23:59"],
  ["due", "2027-02-28", "2027-02-28 23:59"],
  ["due", "2027-02-28 09:30", "2027-02-28 09:30"],
  ["until", "3d", "2027-01-05 00:00"],
  ["until", "2 weeks", "2027-01-16 00:00"],
  ["due", "in 3 days", "2027-01-05 23:59"],
  ["due", "+1w", "2027-01-09 23:59"],
  ["until", "2mo", "2027-03-02 00:00"],
  ["since", "1 month ago", "2026-12-02 00:00"],
  ["since", "3d", "2026-12-30 00:00"],
  ["since", "monday", "2026-12-28 00:00"],
  ["before", "yesterday", "2027-01-01 00:00"],
])("%s %s is %s, local time", (field, text, expected) => {
  expect(localTime(parseDate(field, text, saturday))).toBe(expected);
});

test("a time with a zone is stored in UTC", () => {
  expect(parseDate("due", "2027-03-01T10:00:00+02:00", saturday)).toBe("2027-03-01T08:00:00.000Z");
});

test.each(["soon", "01/02/2027", "2027-02-30", "20", "2027", "-3d", "1m", "in 3 days ago"])(
  "%s is refused, with the forms that work",
  (text) => {
    expect(() => parseDate("due", text, saturday)).toThrow(/is not a date\. Use YYYY-MM-DD/);
  },
);

test("ages fit a column, and a time that makes no sense does not throw", () => {
  const ago = (minutes) => shortAge(new Date(saturday.getTime() - minutes * 60_000).toISOString(), saturday);
  expect([0, 5, 200, 3000, 100_000, 1_200_000].map(ago)).toEqual(["now", "5m", "3h", "2d", "2mo", "2y"]);
  expect(localDay("2027-13-45T00:00:00.000Z")).toBe("unknown");
});
