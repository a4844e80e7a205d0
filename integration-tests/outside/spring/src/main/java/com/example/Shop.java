package com.example;

import dev.headgate.annotations.By;
import dev.headgate.annotations.RateLimit;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;

@SpringBootApplication
@RestController
public class Shop {
    public static void main(String[] args) {
        SpringApplication.run(Shop.class, args);
    }

    @GetMapping("/orders")
    @RateLimit(name = "orders", limit = 3, per = "1m", by = By.USER)
    String orders() {
        return "[]";
    }

    @GetMapping("/api/products")
    String products() {
        return "[]";
    }
}
