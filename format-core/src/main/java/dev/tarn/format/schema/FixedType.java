package dev.tarn.format.schema;

/** Exactly {@code length} bytes. */
public record FixedType(int length) implements Type {
  @Override
  public Kind kind() {
    return Kind.FIXED;
  }

  @Override
  public String toString() {
    return "fixed[" + length + "]";
  }
}
