/** The procedures that take in existing tables and files. Start at {@link AdoptProcedures}. */
@NullMarked
package dev.tarn.spark.procedure.adopt;

import org.jspecify.annotations.NullMarked;
