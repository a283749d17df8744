/** A database that is held as it was at one moment, so that it can be copied while others write to it. */
export interface FrozenFile {
  copyTo(file: string): Promise<void>;
  release(): void;
}
