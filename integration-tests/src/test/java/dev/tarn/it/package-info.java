/**
 * Tests of the whole product on a real Spark. Start at {@link dev.tarn.it.Lake}, the fixture that
 * they all use, and {@link dev.tarn.it.Script}, the format of the SQL test scripts.
 */
@NullMarked
package dev.tarn.it;

import org.jspecify.annotations.NullMarked;
