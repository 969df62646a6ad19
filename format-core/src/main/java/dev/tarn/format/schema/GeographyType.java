package dev.tarn.format.schema;

/** Shapes on the globe, stored as well-known binary, whose edges are drawn by {@code algorithm}. */
public record GeographyType(String crs, String algorithm) implements Type {
  public static final String DEFAULT_ALGORITHM = "spherical";

  @Override
  public Kind kind() {
    return Kind.GEOGRAPHY;
  }

  @Override
  public String toString() {
    boolean plain = crs.equals(GeometryType.DEFAULT_CRS) && algorithm.equals(DEFAULT_ALGORITHM);
    return plain ? "geography" : "geography(" + crs + ", " + algorithm + ")";
  }
}
