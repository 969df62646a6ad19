/**
 * The statements that define and list views, which Spark 4.1 allows only in its own catalog. Start
 * at {@link ViewStatements}.
 */
@NullMarked
package dev.tarn.spark.rules.views;

import org.jspecify.annotations.NullMarked;
