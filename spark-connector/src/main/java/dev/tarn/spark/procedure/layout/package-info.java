/** The procedures behind the ALTER TABLE clauses that Spark's own grammar lacks. */
@NullMarked
package dev.tarn.spark.procedure.layout;

import org.jspecify.annotations.NullMarked;
