import iconv from "iconv-lite";
import { expect, it } from "vitest";
import { UnreadableFile } from "../../corpus-adapters/adapter.js";
import { decodeText } from "../../corpus-adapters/decode.js";

it.each([
  ["utf-8", true, "Crème brûlée 🍮"],
  ["utf-16le", true, "Crème brûlée 🍮"],
  ["utf-16be", true, "潮汐表"],
  ["utf-32le", true, "Crème brûlée"],
  ["utf-16le", false, "The tide turns at noon."],
  ["utf-16be", false, "The tide turns at noon."],
  ["windows-1252", false, "A “naïve” fare of 5 €"],
  ["windows-1252", false, "Größere Fähren fahren später."],
  ["windows-1251", false, "Паром отправляется каждый час, если позволяет погода и уровень воды в реке."],
  ["gbk", false, "渡轮每小时开出一班，天气不好的时候可能会停止服务，请大家注意安全。"],
  ["gbk", false, "渡轮时刻表"],
  ["big5", false, "渡輪每小時開出一班，天氣不好的時候可能會停止服務，請大家注意安全。"],
  ["shift_jis", false, "フェリーは一時間ごとに出発しますが、天気が悪いときは運休になります。"],
])("decodes %s (mark: %s): %s", (encoding, addBOM, text) => {
  expect(decodeText(iconv.encode(text, encoding, { addBOM }))).toBe(text);
});

it("stays with UTF-8 despite a stray byte", () => {
  expect(decodeText(Buffer.concat([Buffer.from("déjà "), Buffer.of(0xff)]))).toBe("déjà \ufffd");
});

it("believes a declared encoding only when the bytes are not UTF-8", () => {
  expect(decodeText(iconv.encode("да", "koi8-r"), () => "koi8-r")).toBe("да");
  expect(decodeText(Buffer.from("да"), () => "koi8-r")).toBe("да");
});

it("accepts text with a stray control character", () => {
  expect(decodeText(Buffer.from("page\f\x1b[1mone\0"))).toBe("page\f\x1b[1mone\0");
});

it.each([
  ["%PDF-1.7\n", "PDF files are not supported"],
  ["PK\x03\x04abc", "zip archive or Office document"],
  ["\x1f\x8babc", "gzip archive"],
  ["GIF89a", "image"],
  ["\x7fELF\x02\x01\x01\0\0\0\0\0", "binary file"],
  ["\0".repeat(64), "binary file"],
])("refuses %j", (content, reason) => {
  expect(() => decodeText(Buffer.from(content, "latin1"))).toThrow(new UnreadableFile(reason));
});
