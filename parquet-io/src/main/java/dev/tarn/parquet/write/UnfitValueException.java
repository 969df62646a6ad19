package dev.tarn.parquet.write;

/** A value that its column cannot hold. The file being written must be abandoned. */
public final class UnfitValueException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  private final int fieldId;

  UnfitValueException(int fieldId, String problem) {
    super(problem);
    this.fieldId = fieldId;
  }

  /** The column's field id, or -1 if it has none. */
  public int fieldId() {
    return fieldId;
  }
}
