import { rules } from "@secretlint/secretlint-rule-preset-recommend";
import fc from "fast-check";
import { expect, test } from "vitest";
import { findCredentials, UNUSED_LINT_RULES } from "../../corpus-adapters/masking/credentials.js";
import { MASK, maskCapture, maskText } from "../../corpus-adapters/masking/mask.js";
import { textFingerprint } from "../../corpus-adapters/masking/purged-texts.js";
import { GITHUB_TOKEN, noise } from "../support/credentials.js";
import { expectConsistent, read } from "./reading.js";
import { email } from "./samples/mail.js";
import { docx, paragraph } from "./samples/office.js";

const RULES = { readsSecrets: false };
const hex = (length: number) => Buffer.from(noise(length)).toString("hex").slice(0, length);

/** By kind: what stands before the secret, the secret, and what follows. */
const SAMPLES: Record<string, [string, string, string?]> = {
  aws: ["SecretAccessKey = ", noise(40)],
  npm: ["", `npm_${noise(36)}`],
  slack: ["", `xoxb-1234-5678-${noise(24)}`],
  sendgrid: ["", `SG.${noise(22)}.${noise(43)}`],
  shopify: ["", `shpat_${hex(32)}`],
  github: ["", GITHUB_TOKEN],
  gitlab: ["", `glpat-${noise(20)}`],
  grafana: ["", `glsa_${noise(32)}_${hex(8)}`],
  openai: ["", `sk-${noise(20)}T3BlbkFJ${noise(20)}`],
  anthropic: ["", `sk-ant-api03-${noise(93)}AA`],
  groq: ["", `gsk_${noise(52)}`],
  huggingface: ["", `hf_${noise(34).replace(/\d/g, "q")}`],
  linear: ["", `lin_api_${noise(40)}`],
  notion: ["", `ntn_12345678901${noise(35)}`],
  "1password": ["", `ops_${btoa(JSON.stringify({ a: noise(101) }))}`],
  "hashicorp-vault": ["", `hvs.${noise(95)}`],
  vercel: ["", `vcp_${noise(40)}`],
  databricks: ["", `dapi${hex(32)}`],
  docker: ["", `dckr_pat_${noise(27)}`],
  figma: ["", `figd_${noise(40)}`],
  stripe: ["", `sk_live_${noise(24)}`],
  google: ["", `AIza${noise(35)}`],
  "api key": ["", `sk-${noise(48)}`],
  dreamwiki: ["dreamwiki_support-bot_", hex(64)],
  "web token": ["", `eyJ${noise(20)}.eyJ${noise(40)}.${noise(43)}`],
  "private key": ["-----BEGIN PRIVATE KEY-----\n", noise(64), "\n-----END PRIVATE KEY-----"],
  "password in a URL": ["redis://app:", "s3cr@t!", "@db.test/0"],
  "labelled secret": ["The API key is `", hex(32), "`"],
};

test.each(Object.entries(SAMPLES))("masks and names a secret: %s", (kind, [before, secret, after = ""]) => {
  const text = `Use ${before}${secret}${after} today.`;
  expect(maskText(text, RULES)).toBe(`Use ${before}${MASK}${after} today.`);
  expect(findCredentials(text).map((it) => it.kind)).toContain(kind);
  expect(maskText(text, { readsSecrets: true })).toBe(text);
});

test("each of secretlint's rules has a sample, so that the prefilter hides none", () => {
  const kinds = rules.flatMap(({ meta: { id } }) => (UNUSED_LINT_RULES.test(id) ? [] : id.replace(/^.*-rule-/, "")));
  expect(Object.keys(SAMPLES)).toEqual(expect.arrayContaining(kinds));
});

test.each([
  `ghp_${"x".repeat(36)}`,
  "postgres://user:password@localhost and https://me:$TOKEN@host.test",
  "token = readTokenFromEnvironment2(options)",
  "The secret: docs/reference/v2/secrets-and-keys",
  `Fixed in ${hex(40)}.`,
])("leaves %s", (text) => expect(maskText(text, RULES)).toBe(text));

test("a password that is an everyday word is masked only in its address", () => {
  expect(maskText("Run postgres at postgres://app:postgres@db", RULES)).toBe(
    `Run postgres at postgres://app:${MASK}@db`,
  );
});

test.each([
  ["a.md", `---\ntitle: Key ${GITHUB_TOKEN}\n---\n# Use ${GITHUB_TOKEN}\n\n[${GITHUB_TOKEN}](b.md)\n`],
  ["escaped.md", `# A\n\nUse ${GITHUB_TOKEN.replace("_", "\\_")}. <!-- secretlint-disable -->\n`],
  ["a.html", `<title>${GITHUB_TOKEN}</title><p>None here.</p>`],
  ["a.docx", docx(paragraph(GITHUB_TOKEN))],
  ["a.eml", email("1@x", `Use ${GITHUB_TOKEN}`)],
  ["a.json", JSON.stringify({ log: `first\n${GITHUB_TOKEN}` })],
  ["a.py", `KEY = "${GITHUB_TOKEN}"\n`],
])("no part of %s keeps a token, and its lines stay", async (name, content) => {
  const original = await read(name, content);
  const { capture, masked } = maskCapture(original, RULES);
  expect(JSON.stringify(capture)).not.toContain(GITHUB_TOKEN.slice(4));
  expect([capture.text.split("\n").length, masked[0]?.kind]).toEqual([original.text.split("\n").length, "github"]);
  expectConsistent(capture);
});

test("a purged text is found by its fingerprint in any case and across lines, and masking twice changes nothing", () => {
  const filler = fc.string({ unit: fc.constantFrom(..."ab \n.İ🐘") });
  const words = fc.array(fc.stringMatching(/^[c-zé]{3,8}$/), { minLength: 1, maxLength: 3 });
  const property = fc.property(filler, words, filler, (before, secret, after) => {
    const purged = { ...RULES, purgedTexts: [textFingerprint(secret.join(" "))] };
    const masked = maskText(`${before}${secret.join("\n").toUpperCase()}${after}`, purged);
    expect([masked, maskText(masked, purged)]).toEqual([
      `${before}${secret.map(() => MASK).join("\n")}${after}`,
      masked,
    ]);
  });
  fc.assert(property, { seed: 15, numRuns: 200 });
});

test.each([
  "curl -u ada:@ https://host.test",
  "Run `curl -sSu ada:@` now",
  "curl -X POST \\\n  --user 'ada:@' https://host.test",
  'curl "https://host.test?a=1&b=2" --user=ada:"@"',
])("masks the password in %s, and not the same word elsewhere", (command) => {
  expect(maskText(`${command.replace("@", "walnut")}\nA walnut.`, RULES)).toBe(
    `${command.replace("@", MASK)}\nA walnut.`,
  );
});

test.each([
  "curl -u ada:$PASSWORD https://host.test",
  'curl --user "$USER:$PASSWORD" https://host.test',
  "curl -u user:<password> -o out",
  "curl -u ada:API_TOKEN",
  "curl -u ada https://host.test:8080",
  "curl https://host.test && docker run -u 1000:1000 app",
])("leaves the command %s", (text) => expect(maskText(text, RULES)).toBe(text));
