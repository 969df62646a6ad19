/** Tarn's entry points in Spark. Start at {@link TarnCatalog}. */
@NullMarked
package dev.tarn.spark;

import org.jspecify.annotations.NullMarked;
