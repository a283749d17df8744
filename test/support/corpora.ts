/** The manual of an invented payments company. */
export const HANDBOOK = {
  "billing/README.md": `# Billing

Billing covers everything between a captured payment and the money reaching a merchant.
`,
  "billing/settlement-window.md": `---
owner: finance
---
# Settlement window

A settlement window is the period in which captured payments are
batched for [payout](payout.md). Every merchant has exactly one open window.

However, the old batch system worked differently from the present one.

## Scheduling

Windows close at 17:00 in the merchant's own time zone. Weekends and bank holidays extend the open window.

A merchant can ask for a second daily window after ninety days of trading.

Run the following command to see the schedule:

\`\`\`sh
ledger windows --list
\`\`\`

## Changelog

Settlement windows closed at midnight before the spring release.

## See also

- [Refund](../support/refund.md)
`,
  "billing/payout.md": `# Payout

A payout is a bank transfer of everything that a merchant earned in one settlement window.

## Timing

Each payout leaves our account two working days after its settlement window has closed.

Small balances under ten euros are carried over rather than transferred.

## See also

- [Settlement window](settlement-window.md)
`,
  "ledger/ledger-service.md": `# Ledger service

The ledger service is the append-only record of every movement of money between accounts.

## Rules

The ledger service rejects entries dated inside a closed settlement window.

Every \`payout\` is booked as two entries, a debit and a matching credit.

## See also

- [Payout](../billing/payout.md)
`,
  "ledger/reconciliation.md": `# Reconciliation

Reconciliation is the nightly comparison of bank statements with the ledger service.

A missing [payout](../billing/payout.md) raises an alarm for the treasurer on duty.
`,
  "support/refund.md": `# Refund

A refund is the return of a captured payment to the card that it came from.

## Late refunds

A refund issued after its settlement window has closed is deducted from the next one.

The ledger service links each refund to the payment that it reverses.
`,
  "support/chargeback.md": `# Chargeback

A chargeback is a reversal that the cardholder's bank forces upon a merchant.

Unlike a [refund](refund.md), a chargeback carries a fixed handling fee of fifteen euros.
`,
};

const KINDS = {
  lease: "tenant landlord rent premises deposit keys",
  supply: "supplier buyer shipment pallets warehouse invoice",
  consulting: "consultant client workshop deliverable hours report",
};

/** A flat folder of look-alike documents, of three kinds. */
export function lookAlikes(count: number) {
  const kinds = Object.entries(KINDS);
  return Object.fromEntries(
    Array.from({ length: count }, (_, number) => {
      const [kind, words] = kinds[number % kinds.length];
      const [first, second, ...things] = words.split(" ");
      const text = `# Record ${10000 + number}

## Abstract

The ${first} and the ${second} agree on the ${things.join(", ")} of this ${kind}, as number ${number}.

"Notice Period" means the ${10 + number} days that the ${first} has to answer in writing about the ${things[number % 4]}.

Either side may end the ${kind} once the Notice Period has run out for the ${things[(number + 1) % 4]}.
`;
      return [`doc${10000 + number}.md`, text];
    }),
  );
}
