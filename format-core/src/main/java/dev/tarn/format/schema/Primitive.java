package dev.tarn.format.schema;

import java.util.Locale;

/** The types that have neither parameters nor children. */
public enum Primitive implements Type {
  BOOLEAN,
  INT,
  LONG,
  FLOAT,
  DOUBLE,
  /** Days since 1970-01-01. */
  DATE,
  /** Microseconds since midnight. */
  TIME,
  /** Microseconds since 1970, without a zone. */
  TIMESTAMP,
  /** Microseconds since 1970 in UTC. */
  TIMESTAMPTZ,
  TIMESTAMP_NS,
  TIMESTAMPTZ_NS,
  STRING,
  UUID,
  BINARY,
  /** Always null and never stored. */
  UNKNOWN,
  VARIANT;

  private final Kind kind = Kind.valueOf(name());

  @Override
  public Kind kind() {
    return kind;
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
