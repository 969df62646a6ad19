/**
 * The partition transforms as SQL functions, which Spark also uses to distribute writes and to join
 * by partition. Start at {@link Functions}.
 */
@NullMarked
package dev.tarn.spark.function;

import org.jspecify.annotations.NullMarked;
