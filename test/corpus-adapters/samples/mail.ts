export function email(id: string, body: string, attachments: Record<string, string | Uint8Array> = {}): string {
  const parts = Object.entries(attachments).map(([name, content]) => {
    const encoded = Buffer.from(content).toString("base64").replace(/.{76}/g, "$&\n");
    return `Content-Disposition: attachment; filename="${name}"\nContent-Transfer-Encoding: base64\n\n${encoded}`;
  });
  return [
    `From: Ada <ada@example.com>\nTo: bo@example.com\nSubject: Tides\nDate: Mon, 3 May 2021 23:30:00 -0700`,
    `Message-ID: <${id}>\nContent-Type: multipart/mixed; boundary=cut\n`,
    ...[`Content-Type: text/plain; charset=utf-8\n\n${body}`, ...parts].map((part) => `--cut\n${part}`),
    "--cut--\n",
  ].join("\n");
}

export function mbox(messages: string[]): string {
  return messages.map((message) => `From ada@example.com Mon May  3 23:30:00 2021\n${message}\n`).join("");
}
