/**
 * The metadata tables, such as {@code t.snapshots} and {@code t.files}. Start at {@link
 * dev.tarn.spark.inspect.MetadataTables}.
 */
@NullMarked
package dev.tarn.spark.inspect;

import org.jspecify.annotations.NullMarked;
