const ROMAN = Object.entries({
  M: 1000,
  CM: 900,
  D: 500,
  CD: 400,
  C: 100,
  XC: 90,
  L: 50,
  XL: 40,
  X: 10,
  IX: 9,
  V: 5,
  IV: 4,
  I: 1,
});
const CARDINALS =
  "One Two Three Four Five Six Seven Eight Nine Ten Eleven Twelve Thirteen Fourteen Fifteen Sixteen Seventeen Eighteen Nineteen Twenty".split(
    " ",
  );
const ORDINALS =
  "First Second Third Fourth Fifth Sixth Seventh Eighth Ninth Tenth Eleventh Twelfth Thirteenth Fourteenth Fifteenth Sixteenth Seventeenth Eighteenth Nineteenth Twentieth".split(
    " ",
  );
const HAN_DIGITS = ["", ..."一二三四五六七八九"];

/** A list number in one of Word's formats. Those not known, and numbers out of a format's range, are decimal. */
export function numeral(value: number, format: string): string {
  if (format === "none") return "";
  if (format === "decimalZero") return String(value).padStart(2, "0");
  if (!(value >= 1 && value < 4000)) return String(value);
  switch (format) {
    case "upperLetter":
      // Word goes on with AA, BB and CC, unlike a spreadsheet's columns.
      return String.fromCharCode(65 + ((value - 1) % 26)).repeat(Math.ceil(value / 26));
    case "lowerLetter":
      return numeral(value, "upperLetter").toLowerCase();
    case "upperRoman":
      return roman(value);
    case "lowerRoman":
      return roman(value).toLowerCase();
    case "ordinal":
      return value + ((Math.floor(value / 10) % 10 !== 1 && ["th", "st", "nd", "rd"][value % 10]) || "th");
    case "cardinalText":
      return CARDINALS[value - 1] ?? String(value);
    case "ordinalText":
      return ORDINALS[value - 1] ?? numeral(value, "ordinal");
    default:
      return /^(?:chinese|japanese|taiwanese)Counting/.test(format) && value < 100 ? han(value) : String(value);
  }
}

function roman(value: number): string {
  const [letters, worth] = ROMAN.find(([, step]) => step <= value) ?? [];
  return letters && worth ? letters + roman(value - worth) : "";
}

function han(value: number): string {
  const tens = Math.floor(value / 10);
  return `${tens > 1 ? HAN_DIGITS[tens] : ""}${tens > 0 ? "十" : ""}${HAN_DIGITS[value % 10]}`;
}
