/**
 * A table as Spark sees it, and the DDL that defines and alters one. Start at {@link TarnTable}.
 */
@NullMarked
package dev.tarn.spark.table;

import org.jspecify.annotations.NullMarked;
