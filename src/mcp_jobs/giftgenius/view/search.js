// Finds people by what someone types, however they spell it: "lukasz" finds Łukasz, and "obrien" O’Brien.

/** Letters that Unicode does not split into a plain letter and an accent. @type {Record<string, string>} */
const PLAIN = { ł: "l", ø: "o", đ: "d", ð: "d", ħ: "h", ı: "i", ß: "ss", æ: "ae", œ: "oe", þ: "th" };
const APOSTROPHES = /['’‘`´ʼʻ]/g;

/** The words, without case, accents or punctuation. @param {string} text */
function wordsOf(text) {
  const plain = text.replace(APOSTROPHES, "").normalize("NFKD").toLowerCase().replace(/\p{M}/gu, "");
  return plain.replace(/\P{ASCII}/gu, (letter) => PLAIN[letter] ?? letter).match(/[^\s\p{P}]+/gu) ?? [];
}

/** @param {import("./report.js").Person[]} people */
export function searchOf(people) {
  /** Made at the first search, as it takes a moment for a large company. @type {string[] | undefined} */
  let texts;
  /** @param {string} query */
  return (query) => {
    const words = wordsOf(query);
    if (!words.length) return people;
    texts ??= people.map(textOf);
    const known = texts;
    // A few letters are inside too many words ("it" in Smith), so they must begin one. Two, such as "IT", must be one
    // if anyone has that word.
    const terms = words.map((word) => {
      if (word.length <= 2 && known.some((text) => text.includes(` ${word} `))) return ` ${word} `;
      return /^[a-z]{1,3}$/.test(word) ? ` ${word}` : word;
    });
    return people.filter((_, at) => terms.every((term) => known[at].includes(term)));
  };
}

/** @param {import("./report.js").Person} person */
function textOf({ name, department, interests, gifts }) {
  const parts = [name, name.replace(APOSTROPHES, " "), department, ...interests, ...gifts.map((gift) => gift.name)];
  return ` ${wordsOf(parts.join(" ")).join(" ")} `;
}
