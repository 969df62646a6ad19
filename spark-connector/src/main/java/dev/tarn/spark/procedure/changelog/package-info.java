/**
 * The change feed as a view of net changes and updates. Start at {@link
 * dev.tarn.spark.procedure.changelog.ChangelogProcedures}.
 */
@NullMarked
package dev.tarn.spark.procedure.changelog;

import org.jspecify.annotations.NullMarked;
