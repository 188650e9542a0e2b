/** Computes once for each object. For data that is never changed in place, such as the store's records. */
export function remember<Key extends object, Value>(compute: (key: Key) => Value): (key: Key) => Value {
  const values = new WeakMap<Key, Value>();
  return (key) => {
    let value = values.get(key);
    if (value === undefined) {
      value = compute(key);
      values.set(key, value);
    }
    return value;
  };
}

/** Like `remember`, for a value that also changes whenever the clock passes one of the key's times. */
export function rememberBetween<Key extends object, Value>(
  timesOf: (key: Key) => number[],
  compute: (key: Key, now: Date) => Value,
): (key: Key, now: Date) => Value {
  const stateOf = remember((key: Key) => ({ times: timesOf(key), passed: -1, value: undefined as Value }));
  return (key, now) => {
    const state = stateOf(key);
    const time = now.getTime();
    const passed = state.times.filter((each) => each <= time).length;
    if (passed !== state.passed) {
      state.value = compute(key, now);
      state.passed = passed;
    }
    return state.value;
  };
}
