package dev.headgate.internal;

import java.lang.System.Logger.Level;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.runtime.ObjectMethods;
import java.util.List;

/**
 * On Java 17, the JDK's method handles behind records' equals, hashCode and toString keep the last record type that
 * they were adapted to, and with it the class loader of an undeployed application.
 */
final class RecordCaches {
    private RecordCaches() {}

    /** Adapts those handles to a type of the JDK's own. */
    static void release() {
        try {
            MethodHandle getter = MethodHandles.identity(String.class);
            for (String method : List.of("equals", "hashCode", "toString")) {
                ObjectMethods.bootstrap(MethodHandles.lookup(), method, MethodHandle.class, String.class, "a", getter);
            }
        } catch (Throwable e) {
            System.getLogger(RecordCaches.class.getName()).log(Level.DEBUG, "Could not release the JDK's caches", e);
        }
    }
}
