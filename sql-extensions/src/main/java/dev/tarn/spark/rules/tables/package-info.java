/** Analyzer rules for time travel by read option, SET NOT NULL, and schema evolution in MERGE. */
@NullMarked
package dev.tarn.spark.rules.tables;

import org.jspecify.annotations.NullMarked;
