// Web storage, which a browser may refuse: then the page merely forgets on a reload.

function storage(name) {
  return {
    get(key) {
      try {
        return window[name].getItem(key);
      } catch {
        return null;
      }
    },
    /** Whether it was kept. Null forgets. */
    set(key, value) {
      try {
        if (value === null) window[name].removeItem(key);
        else window[name].setItem(key, value);
        return true;
      } catch {
        return false;
      }
    },
  };
}

export const tabMemory = storage("sessionStorage");
export const browserMemory = storage("localStorage");
