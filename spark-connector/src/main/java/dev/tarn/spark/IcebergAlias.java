package dev.tarn.spark;

/**
 * Lets jobs keep {@code format("iceberg")}. Spark refuses a name that two sources claim, so it is
 * left to Iceberg's jar when that is there.
 */
public final class IcebergAlias extends TarnSource {
  private static final String ICEBERGS_OWN = "org/apache/iceberg/spark/source/IcebergSource.class";

  @Override
  public String shortName() {
    return Thread.currentThread().getContextClassLoader().getResource(ICEBERGS_OWN) == null
        ? "iceberg"
        : "tarn-iceberg";
  }
}
