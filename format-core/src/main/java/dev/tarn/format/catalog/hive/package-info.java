/** Iceberg tables in a Hive metastore. Start at {@link HiveCatalog}. */
@NullMarked
package dev.tarn.format.catalog.hive;

import org.jspecify.annotations.NullMarked;
