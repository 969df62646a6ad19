/**
 * Parses the statements that Tarn adds to SQL into procedure calls. Start at {@link
 * dev.tarn.spark.parser.ExtendedParser}.
 */
@NullMarked
package dev.tarn.spark.parser;

import org.jspecify.annotations.NullMarked;
