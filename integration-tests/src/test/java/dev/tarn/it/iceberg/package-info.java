/** Tarn beside Apache Iceberg's own Spark connector, on the same tables. */
@NullMarked
package dev.tarn.it.iceberg;

import org.jspecify.annotations.NullMarked;
