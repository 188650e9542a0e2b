import { runInThisContext } from "node:vm";
import fc from "fast-check";
import {
  dateText,
  dayOf,
  dueEndsAt,
  dueOrder,
  hasArrived,
  isDueToday,
  isOverdue,
  localDay,
  localTime,
  parseDate,
  shortAge,
  untilArrivesAt,
  wholeDay,
} from ".";

// A test's `process.env` is a copy. Node changes its time zone only when the real one is assigned.
const realEnv = runInThisContext("process.env");
const homeZone = Intl.DateTimeFormat().resolvedOptions().timeZone;
const moveTo = (zone) => (realEnv.TZ = zone);
afterEach(() => moveTo(homeZone));

const ZONES = [
  "UTC",
  "America/New_York",
  "America/Santiago",
  "Europe/London",
  "Asia/Kathmandu",
  "Australia/Lord_Howe",
  "Pacific/Kiritimati",
  "Pacific/Pago_Pago",
];
const wednesday = () => new Date(2027, 0, 20, 15);

test("the tests really change the time zone", () => {
  const offsets = ZONES.map((zone) => {
    moveTo(zone);
    return wednesday().getTimezoneOffset();
  });
  expect(offsets).toEqual([0, 300, 180, 0, -345, -660, -840, 660]);
});

test.each([
  ["due", "today", "Wed 2027-01-20"],
  ["due", " Tomorrow ", "Thu 2027-01-21"],
  ["due", "fri", "Fri 2027-01-22"],
  ["due", "wednesday", "Wed 2027-01-27"],
  ["due", "on wednesday", "Wed 2027-01-27"],
  ["due", "this wednesday", "Wed 2027-01-20"],
  ["due", "next friday", "Fri 2027-01-29"],
  ["due", "last friday", "Fri 2027-01-15"],
  ["due", "monday 9am", "Mon 2027-01-25 09:00"],
  ["due", "2027-02-28", "Sun 2027-02-28"],
  ["due", "9999-12-31", "Fri 9999-12-31"],
  ["due", "2027-02-28 09:30", "Sun 2027-02-28 09:30"],
  ["due", "2027-02-28T0930", "Sun 2027-02-28 09:30"],
  ["due", "2027-02-28 9pm", "Sun 2027-02-28 21:00"],
  ["due", "jan 15", "Sat 2028-01-15"],
  ["due", "Jan 20", "Wed 2027-01-20"],
  ["due", "15 sept", "Wed 2027-09-15"],
  ["due", "feb 29", "Tue 2028-02-29"],
  ["due", "jan 15, 2027", "Fri 2027-01-15"],
  ["due", "25/03", "Thu 2027-03-25"],
  ["due", "end of month", "Sun 2027-01-31"],
  ["due", "tomorrow 9am", "Thu 2027-01-21 09:00"],
  ["due", "9am", "Thu 2027-01-21 09:00"],
  ["due", "17:00", "Wed 2027-01-20 17:00"],
  ["due", "tonight", "Wed 2027-01-20 22:00"],
  ["due", "in 3 days", "Sat 2027-01-23"],
  ["due", "+1w", "Wed 2027-01-27"],
  ["due", "next month", "Sat 2027-02-20"],
  ["until", "March", "Mon 2027-03-01"],
  ["until", "3d", "Sat 2027-01-23"],
  ["until", "2  weeks", "Wed 2027-02-03"],
  ["until", "2mo", "Sat 2027-03-20"],
  ["until", "1y", "Thu 2028-01-20"],
  ["until", "+6h", "Wed 2027-01-20 21:00"],
  ["until", "30min", "Wed 2027-01-20 15:30"],
  ["since", "1 month ago", "Sun 2026-12-20 00:00"],
  ["since", "3d", "Sun 2027-01-17 00:00"],
  ["since", "6h", "Wed 2027-01-20 09:00"],
  ["since", "monday", "Mon 2027-01-18 00:00"],
  ["since", "this monday", "Mon 2027-01-18 00:00"],
  ["since", "friday 9am", "Fri 2027-01-15 09:00"],
  ["since", "17:00", "Tue 2027-01-19 17:00"],
  ["since", "jan 15", "Fri 2027-01-15 00:00"],
  ["since", "jan 25", "Sun 2026-01-25 00:00"],
  ["since", "March", "Sun 2026-03-01 00:00"],
  ["since", "january", "Fri 2027-01-01 00:00"],
  ["since", "this month", "Fri 2027-01-01 00:00"],
  ["before", "yesterday", "Tue 2027-01-19 00:00"],
  ["before", "next friday", "Fri 2027-01-29 00:00"],
])("%s %s is %s in every zone", (field, text, expected) => {
  for (const zone of ZONES) {
    moveTo(zone);
    expect([zone, dateText(parseDate(field, text, wednesday()))]).toEqual([zone, expected]);
  }
});

test.each([
  ["2027-03-01T10:00:00+02:00", "2027-03-01T08:00:00.000Z"],
  ["2027-01-05T10:00-8", "2027-01-05T18:00:00.000Z"],
  ["2027-01-05T10:00:00.5+5:30", "2027-01-05T04:30:00.500Z"],
  ["2027-01-05 10:00 +02:00", "2027-01-05T08:00:00.000Z"],
  ["feb 1 9am EST", "2027-02-01T14:00:00.000Z"],
])("%s keeps its offset", (text, expected) => {
  moveTo("Asia/Kathmandu");
  expect(parseDate("due", text, wednesday())).toBe(expected);
});

test.each([
  ...["", "soon", "2027-02-30", "feb 30", "20", "2027", "in 3 days ago", "friday or so", "jan 5 - jan 8"].map(
    (text) => [text, /is not a date\. Use YYYY-MM-DD/],
  ),
  ...["2027-01-05T10:00+99", "2027-01-05T10:00+", "2027-01-05T10:00Zulu", "2027-01-05T25:00"].map((text) => [
    text,
    /is not a date/,
  ]),
  ...["03/04", "01/02/2027", "3.4.2027", "03/04 9am", "thu 03/04"].map((text) => [text, /could be the month/]),
  ["1m", /min for minutes or mo for months/],
  ["monday jan 22", /that date is a Friday/],
  ["january", /already begun/],
  ["this week", /already begun/],
  ["9999-12-31T23:00", /outside the years/],
  ["in 9000 years", /is not a date|outside the years/],
])("due %j is refused, and says why", (text, reason) => {
  moveTo("America/New_York");
  expect(() => parseDate("due", text, wednesday())).toThrow(reason);
});

const zone = fc.constantFrom(...ZONES);
const instant = fc.date({ min: new Date("2020-01-01"), max: new Date("2040-01-01"), noInvalidDate: true });
const holds = (...property) => fc.assert(fc.property(...property), { seed: 11, numRuns: 200 });

test("a day set in one zone is that day in any other, from its first moment there to its last", () => {
  holds(zone, zone, instant, (here, there, date) => {
    const day = date.toISOString().slice(0, 10);
    moveTo(here);
    const value = parseDate("due", day, date);
    moveTo(there);
    const first = untilArrivesAt(value);
    const last = dueEndsAt(value);
    expect([dayOf(value), localDay(first), localDay(last)]).toEqual([day, day, day]);
    expect([first - 1, first].map((time) => hasArrived(value, new Date(time)))).toEqual([false, true]);
    expect([first - 1, first, last].map((time) => isDueToday(value, new Date(time)))).toEqual([false, true, true]);
    const todo = { status: "open", due: value };
    expect([last, last + 1].map((time) => isOverdue(todo, new Date(time)))).toEqual([false, true]);
    expect(localTime(last)).toBe(`${day} 23:59`);
  });
});

test("a phrase that leaves the direction open follows its field's, and a date reads back as itself", () => {
  const phrase = fc.constantFrom("jan 15", "dec 31", "feb 29", "fri", "fri 9am", "9am", "6h", "3d", "1 year");
  holds(zone, instant, phrase, (here, now, text) => {
    moveTo(here);
    const due = parseDate("due", text, now);
    expect(dueEndsAt(due)).toBeGreaterThanOrEqual(now.getTime());
    expect(Date.parse(parseDate("since", text, now))).toBeLessThanOrEqual(now.getTime());
    expect(parseDate("due", due, now)).toBe(due);
    expect(dateText(parseDate("due", dateText(due), now))).toBe(dateText(due));
  });
});

test("what 0.1 stored is still the same instant, and its due day still shows as a day", () => {
  moveTo("America/New_York");
  const endOfFriday = "2027-01-09T04:59:59.999Z";
  const startOfFriday = "2027-01-08T05:00:00.000Z";
  expect(dateText(endOfFriday)).toBe("Fri 2027-01-08");
  expect(dueEndsAt(endOfFriday)).toBe(Date.parse(endOfFriday));
  expect(untilArrivesAt(startOfFriday)).toBe(Date.parse(startOfFriday));
});

test("a span that ends on the time which marks a whole day is still an instant", () => {
  moveTo("UTC");
  expect(dateText(parseDate("due", "+6h", new Date("2027-01-20T06:00:00.001Z")))).toBe("Wed 2027-01-20 12:00");
});

test("a day sorts after the times within it, and no date sorts last", () => {
  const [evening, day, nextMorning] = ["fri 9pm", "fri", "sat 1am"].map((text) => parseDate("due", text, wednesday()));
  const sorted = [{}, { due: nextMorning }, { due: day }, { due: evening }].sort(
    (a, b) => dueOrder(a.due) - dueOrder(b.due),
  );
  expect(sorted.map(({ due }) => due)).toEqual([evening, day, nextMorning, undefined]);
});

test("only a day of the calendar that the store can hold is a whole day", () => {
  expect(wholeDay(2027, 1, 8)).toBe("2027-01-08T12:00:00.001Z");
  expect([wholeDay(2027, 2, 29), wholeDay(2027, 13, 1), wholeDay(10_000, 1, 1)].filter(Boolean)).toEqual([]);
});

test("ages fit a column, and a time that makes no sense does not throw", () => {
  const now = wednesday();
  const ago = (minutes) => shortAge(new Date(now.getTime() - minutes * 60_000).toISOString(), now);
  expect([0, 5, 200, 3000, 100_000, 1_200_000].map(ago)).toEqual(["now", "5m", "3h", "2d", "2mo", "2y"]);
  expect([localDay, dateText].map((show) => show("2027-13-45T00:00:00.000Z"))).toEqual(["unknown", "unknown"]);
});
