/** Spark's internals from Java, and every call that differs between its versions. */
@NullMarked
package dev.tarn.spark.compat;

import org.jspecify.annotations.NullMarked;
