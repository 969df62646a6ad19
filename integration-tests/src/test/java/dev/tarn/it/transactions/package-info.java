/**
 * Tests of BEGIN TRANSACTION, COMMIT and ROLLBACK, with races staged by ordering two sessions'
 * statements.
 */
@NullMarked
package dev.tarn.it.transactions;

import org.jspecify.annotations.NullMarked;
