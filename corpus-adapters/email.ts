import PostalMime, { type Address, type Email } from "postal-mime";
import { type Capture, UnreadableFile } from "./adapter.js";
import { normalizeText } from "./decode.js";
import { captureHtml } from "./html.js";
import { capturePlainText } from "./plain-text.js";
import { damaged } from "./refusals.js";
import { CaptureWriter } from "./writer.js";

const ENDING_BY_TYPE = new Map([
  ["message/rfc822", ".eml"],
  ["text/html", ".html"],
  ["text/csv", ".csv"],
  ["text/calendar", ".ics"],
]);
const SIGNATURE_TYPE = /^application\/(?:x-)?(?:pgp|pkcs7)-signature$/;
const ENCRYPTED_TYPE = /^multipart\/encrypted|^application\/(?:x-)?pkcs7-mime/i;
/** A text part this much shorter than the HTML's text only says that the real message is in HTML. */
const STUB_SHARE = 0.3;

export async function parseEmail(bytes: Uint8Array): Promise<Email> {
  const email = await PostalMime.parse(bytes, { forceRfc822Attachments: true }).catch((error: unknown) => {
    throw new UnreadableFile(damaged("message", error));
  });
  const type = email.headers.find(({ key }) => key === "content-type")?.value;
  if (!(email.from || email.to || email.subject || email.date || type)) {
    throw new UnreadableFile("not a mail message, for it has no headers: give it the ending of its format");
  }
  if (ENCRYPTED_TYPE.test(type ?? "")) {
    throw new UnreadableFile("encrypted or sealed message: open it in a mail program and save it decrypted");
  }
  return email;
}

export function captureEmail(email: Email): Capture {
  const body = bodyOf(email);
  const fields: [name: string, value: string | undefined][] = [
    ["From", addresses(email.from && [email.from])],
    ["To", addresses(email.to)],
    ["Cc", addresses(email.cc)],
    ["Bcc", addresses(email.bcc)],
    // As written: the parsed date is in UTC, which can be another day than the sender's.
    ["Date", email.headers.find(({ key }) => key === "date")?.value],
    [
      "Attachments",
      attachmentsOf(email)
        .map(({ name }) => name)
        .join(", "),
    ],
  ];
  const writer = new CaptureWriter();
  writer.addHeading(1, email.subject ?? "");
  writer.addLines(fields.flatMap(([name, value]) => (value ? [`${name}: ${value}`] : [])));
  writer.addCapture(body, 1);
  return writer.toCapture(email.subject || body.title);
}

/** Logos, signatures and the styles of a saved page are part of the message's look, not attachments. */
export function attachmentsOf({ attachments }: Email): { name: string; content: Uint8Array }[] {
  return attachments
    .filter(
      ({ related, mimeType }) =>
        !SIGNATURE_TYPE.test(mimeType) && !(related && /^(?:image|font|text\/css)/.test(mimeType)),
    )
    .map(({ filename, mimeType, content }) => ({
      name: filename?.trim() || `attachment${ENDING_BY_TYPE.get(mimeType) ?? ""}`,
      content: typeof content === "string" ? Buffer.from(content) : new Uint8Array(content),
    }));
}

function bodyOf({ text = "", html }: Email): Capture {
  const plain = capturePlainText(normalizeText(text));
  const rich = html === undefined ? undefined : captureHtml(normalizeText(html));
  return rich && plain.text.trim().length <= rich.text.length * STUB_SHARE ? rich : plain;
}

function addresses(list: Address[] = []): string {
  return list
    .flatMap((address) => address.group ?? [address])
    .map(({ name, address }) => (name && address ? `${name} <${address}>` : name || address))
    .join(", ");
}
