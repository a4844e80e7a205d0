package dev.headgate.containers.app;

import dev.headgate.Headgate;
import dev.headgate.containers.rig.Rig;
import jakarta.servlet.ServletContextEvent;
import jakarta.servlet.ServletContextListener;
import java.lang.ref.WeakReference;

/** Tells the test which class loader the application got Headgate from. */
public final class Witness implements ServletContextListener {
    @Override
    public void contextInitialized(ServletContextEvent event) {
        Rig.LOADERS.add(new WeakReference<>(Headgate.class.getClassLoader()));
    }
}
