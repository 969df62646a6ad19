/**
 * Row filters with SQL's meaning, and what bounds can prove about them. Start at {@link
 * dev.tarn.format.expression.Expression}; build filters with {@link
 * dev.tarn.format.expression.Expressions} and prune with {@link
 * dev.tarn.format.expression.BoundsEvaluator}.
 */
@NullMarked
package dev.tarn.format.expression;

import org.jspecify.annotations.NullMarked;
