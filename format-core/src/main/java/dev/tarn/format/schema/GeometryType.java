package dev.tarn.format.schema;

/** Planar shapes, stored as well-known binary, in the coordinate reference system {@code crs}. */
public record GeometryType(String crs) implements Type {
  public static final String DEFAULT_CRS = "OGC:CRS84";

  @Override
  public Kind kind() {
    return Kind.GEOMETRY;
  }

  @Override
  public String toString() {
    return crs.equals(DEFAULT_CRS) ? "geometry" : "geometry(" + crs + ")";
  }
}
