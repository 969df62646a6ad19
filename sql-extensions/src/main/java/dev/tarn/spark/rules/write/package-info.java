/**
 * Makes writes cheaper than Spark's write API alone allows: no shuffle that does not pay, no rows
 * made from batches, and no job for literal rows. Start at {@link WriteRules}.
 */
@NullMarked
package dev.tarn.spark.rules.write;

import org.jspecify.annotations.NullMarked;
