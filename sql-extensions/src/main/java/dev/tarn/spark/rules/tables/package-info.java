/** Analyzer rules for time travel by read option, constraints, and schema evolution in MERGE. */
@NullMarked
package dev.tarn.spark.rules.tables;

import org.jspecify.annotations.NullMarked;
