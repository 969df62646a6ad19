/** Catalyst rules, one package per topic, and what they share. */
@NullMarked
package dev.tarn.spark.rules;

import org.jspecify.annotations.NullMarked;
