import { note } from "../../app/notes.js";
import { handIn, PAYOUT } from "../core/writer.js";
import { column, pdf } from "../corpus-adapters/samples/pdf.js";
import { HANDBOOK } from "../support/corpora.js";
import { nightly } from "../support/nights.js";

export const FORMULA = '=HYPERLINK("x")';
export const RETRACTED = "Always rerun the payout dirigible.";
export const TERMS = Array.from({ length: 40 }, (_, at) => `Term ${"i".repeat(at + 1)} binds each merchant.`);

/** Name, amount, date and remark. Neither the amounts nor the dates are in order as text. */
const DUES = [
  ["Tern", "$1,200", "4 March 2025", FORMULA],
  ["Gull", "$900", "2024-11-30", "Array<string>"],
  ["Skua", "$15,000", "12 January 2025", "paid late"],
  ["Émeu", "$80", "2025-02-01", "paid early"],
  ["Auk", "$2.5 million", "9 December 2023", "paid late"],
  ["Shag", "$310", "2025-06-17", "disputed"],
];

const DUES_PAGE = `---
aliases: [berth fees]
---
Each merchant's dues follow, and [[settlement-window]] says when they are batched.

| Merchant | Amount | Due | Remark | Port |
| --- | --- | --- | --- | --- |
${DUES.map(([name, amount, due, remark], at) => {
  const cited = `[@dues.txt:${at + 1}]`;
  return `| ${name} | ${amount}${cited} | ${due}${cited} | ${remark}${cited} | Northern Harbour${cited} |`;
}).join("\n")}

## History

- **9 December 2023**: Auk's dues fell due.[@dues.txt:5]
- **2024-11-30**: Gull's dues fell due.[@dues.txt:2]

## Flow

Dues come back as Array<string> from one function.[@dues.ts:1-3]

\`\`\`ts
export function dues(): Array<string> {
  return ["<b>none</b>"];
}
\`\`\`

\`\`\`mermaid
flowchart LR
  merchant[Merchant] -->|pays| list["Array<string> <img src=x onerror=y>"]
\`\`\`

## Terms

Many terms bind each merchant.[@terms.txt:1-40] The harbour master may waive dues.[@charter.pdf:3]`;

/** A wiki that an outside agent has outlined and partly written, with a note that was retracted after its last version. */
export async function writtenWiki() {
  const wiki = await nightly(
    {
      ...HANDBOOK,
      "dues.txt": DUES.map(([name, ...rest]) => `${name} at Northern Harbour: ${rest.join("; ")}\n`).join(""),
      "dues.ts": 'export function dues(): Array<string> {\n  return ["<b>none</b>"];\n}\n',
      "terms.txt": `${TERMS.join("\n")}\n`,
      "charter.pdf": pdf([column(["The harbour is open all year."]), column(["The harbour master may waive dues."])]),
    },
    { agent: "external" },
  );
  const { folder } = wiki;
  const add = [
    { title: "Harbour dues", brief: "What each merchant owes, and when." },
    { title: "Pilotage", brief: "Who needs a pilot." },
  ];
  await handIn(folder, { kind: "plan" }, { add });
  await handIn(folder, { page: "harbour-dues" }, DUES_PAGE);
  await handIn(folder, { page: "payout" }, PAYOUT);
  await handIn(folder, { page: "ledger-service" }, "It records every movement of money.[@ledger/ledger-service.md:3]");
  const { id: retractedId } = await note({ wiki: folder, text: RETRACTED });
  await wiki.night({}, { agent: "external" });
  await note({ wiki: folder, text: "", retracts: retractedId });
  return { ...wiki, retractedId };
}
