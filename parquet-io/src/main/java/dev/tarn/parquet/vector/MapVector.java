package dev.tarn.parquet.vector;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** A column of maps. */
public final class MapVector extends RepeatedVector {
  private final Vector keys;
  private final Vector values;

  /** A map over the given vectors, which it now owns. */
  public MapVector(Vector keys, Vector values) {
    super(List.of(keys, values));
    this.keys = keys;
    this.values = values;
  }

  /** The keys of all rows. */
  public Vector keys() {
    return keys;
  }

  /** The values of all rows, numbered like the keys. */
  public Vector values() {
    return values;
  }

  @Override
  public MapVector emptyLike() {
    return new MapVector(keys.emptyLike(), values.emptyLike());
  }

  @Override
  Object boxedValue(int row) {
    Map<Object, Object> entries = new LinkedHashMap<>();
    for (int i = 0; i < lengths()[row]; i++) {
      entries.put(keys.boxed(starts()[row] + i), values.boxed(starts()[row] + i));
    }
    return entries;
  }
}
