/** A failure that the user can act on. Its message is one line that names the cause. */
export class DreamwikiError extends Error {
  override readonly name: string = "DreamwikiError";
}
