package com.example;

import dev.headgate.Deployment;
import dev.headgate.containers.rest.Api;
import dev.headgate.containers.rest.Wiring;
import io.dropwizard.core.Application;
import io.dropwizard.core.Configuration;
import io.dropwizard.core.setup.Environment;

public class Shop extends Application<Configuration> {
    public static void main(String[] arguments) throws Exception {
        System.setProperty("dw.server.applicationConnectors[0].port", System.getProperty("port"));
        new Shop().run("server", Shop.class.getResource("/dropwizard.yaml").getPath());
    }

    @Override
    @SuppressWarnings("deprecation") // the suite's proxy is a singleton
    public void run(Configuration configuration, Environment environment) {
        Api api = new Api();
        api.getClasses().forEach(environment.jersey()::register);
        api.getSingletons().forEach(environment.jersey()::register);
        environment.jersey().property(Deployment.ATTRIBUTE, Wiring.limiter());
    }
}
